version: '3'

silent: true
run: once

vars:
  STATICCHECK: honnef.co/go/tools/cmd/staticcheck@v0.8.2
  # The root module, and the example plugins that are modules of their own.
  MODULES:
    sh: echo . $(find examples -name go.mod -exec dirname {} \; 2>/dev/null)

tasks:
  default:
    cmds:
      - '"{{.TASK_EXE}}" --list'

  demo:
    desc: Build, then play the demo
    interactive: true
    deps: [build]
    cmds:
      # Ctrl-C is a way to stop playing, not a failure.
      - bin/prometeu run {{.CLI_ARGS}} || [ $? = 130 ]

  build:
    desc: Build the command and its plugins into bin/
    cmds:
      - scripts/packages.sh build
      - scripts/build.sh bin

  test:
    desc: Run every test
    env:
      PROMETEU_TEST_ALL: 'true'
    cmds:
      - scripts/packages.sh build test
      - for: {var: MODULES}
        cmd: go test -C {{.ITEM}} {{.CLI_ARGS}} ./...

  lint:
    desc: Run gofmt, go vet and staticcheck, and compile for macOS and Windows
    cmds:
      - scripts/packages.sh build
      - |
        unformatted=$(gofmt -l .)
        if [ -n "$unformatted" ]; then echo "gofmt would change:" $unformatted >&2; exit 1; fi
      - for: {var: MODULES}
        cmd: cd {{.ITEM}} && go vet ./... && go run {{.STATICCHECK}} ./...
      - scripts/cross-build.sh darwin/arm64 windows/amd64

  generate:
    desc: Write the generated code, reference pages, art and sound again
    cmds:
      - go generate ./...

  bench:
    desc: Measure Prometeu beside its peers (./task bench -- SUITE for one suite)
    cmds:
      - scripts/packages.sh build bench
      - go run ./internal/bench {{.CLI_ARGS}}

  install:
    desc: Install the command and its plugins where go install would (./task install -- FOLDER for elsewhere)
    cmds:
      - scripts/packages.sh build
      - scripts/install.sh {{.CLI_ARGS}}

  dist:
    desc: Build a release archive, with checksums, in dist/
    cmds:
      - scripts/packages.sh build
      - scripts/dist.sh dist
