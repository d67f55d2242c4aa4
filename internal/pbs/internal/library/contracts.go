package library

import (
	"fmt"
	"slices"
	"strings"

	"github.com/prometeu-go/prometeu/internal/pbs/internal/lex"
	"github.com/prometeu-go/prometeu/sdk/contract"
)

// Log belongs to the system domain, but is the one service with a module to itself.
const logModule = "@sdk:log"

// rawService holds the calls that have no method, for hand-written code to wrap.
const rawService = "Raw"

func moduleOf(domain *contract.Contract, service string) string {
	if domain.Domain == "system" && service == "Log" {
		return logModule
	}
	return "@sdk:" + domain.Domain
}

// declarations writes, as PBS, what a domain's contract puts in a module.
func declarations(domain *contract.Contract, module string) string {
	var text strings.Builder
	if module == moduleOf(domain, "") {
		for _, enum := range domain.Enums {
			writeEnum(&text, enum, enum.Name == domain.Status)
		}
	}
	var services []string
	methods := map[string]string{}
	for _, call := range domain.Calls {
		service, method, named := strings.Cut(call.Method, ".")
		if !named {
			service, method = rawService, call.Name
		}
		if call.Console || moduleOf(domain, service) != module || superseded(domain, call) {
			continue
		}
		if methods[service] == "" {
			services = append(services, service)
		}
		methods[service] += comment(call.Doc)
		methods[service] += fmt.Sprintf("    [Host(module = %q, name = %q, version = %d)]\n    fn %s(%s)%s;\n",
			domain.Domain, call.Name, call.Version, method, params(call.GameParams()), results(call.GameResults()))
	}
	for _, service := range services {
		if service == rawService {
			text.WriteString("[Internal]\n")
		}
		fmt.Fprintf(&text, "declare host %s {\n%s}\n", service, methods[service])
	}
	return text.String()
}

// comment carries a contract's words to where an editor looks for them.
func comment(doc string) string {
	if doc == "" {
		return ""
	}
	return "    // " + strings.Join(strings.Fields(doc), " ") + "\n"
}

// superseded tells whether a later version of the call has taken over its method.
func superseded(domain *contract.Contract, call contract.Call) bool {
	return slices.ContainsFunc(domain.Calls, func(other contract.Call) bool {
		return other.Name == call.Name && other.Method == call.Method && other.Version > call.Version
	})
}

func writeEnum(text *strings.Builder, enum contract.Enum, isStatus bool) {
	if isStatus {
		text.WriteString("[Status]\n")
	}
	cases := make([]string, len(enum.Cases))
	for i, each := range enum.Cases {
		cases[i] = each.Name
	}
	fmt.Fprintf(text, "declare enum %s(%s);\n", enum.Name, strings.Join(cases, ", "))
}

func params(fields []contract.Field) string {
	texts := make([]string, len(fields))
	for i, field := range fields {
		// A contract may give a parameter a keyword for a name, and two windows have the same word for their length.
		name := field.Name
		if lex.IsKeyword(name) || name == "self" || slices.ContainsFunc(fields[:i], func(f contract.Field) bool { return f.Name == name }) {
			name = fmt.Sprintf("%s_%d", name, i)
		}
		texts[i] = name + ": " + typeName(field.Type)
	}
	return strings.Join(texts, ", ")
}

func results(fields []contract.Field) string {
	switch len(fields) {
	case 0:
		return ""
	case 1:
		return " -> " + typeName(fields[0].Type)
	}
	texts := make([]string, len(fields))
	for i, field := range fields {
		texts[i] = field.Name + ": " + typeName(field.Type)
	}
	return " -> (" + strings.Join(texts, ", ") + ")"
}

func typeName(t contract.Type) string {
	if t == contract.Asset {
		return "Asset"
	}
	return string(t)
}
