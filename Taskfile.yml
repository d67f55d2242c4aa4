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
    cmds:
      - scripts/packages.sh build
      - scripts/build.sh bin
      # Ctrl-C is a way to stop playing, not a failure.
      - bin/prometeu run {{.CLI_ARGS}} || [ $? = 130 ]

  build:
    desc: Build the command, its plugins, and the runtimes for this machine and the web, into bin/
    cmds:
      - scripts/packages.sh build
      - scripts/build.sh bin
      - scripts/build-runtime.sh bin web

  runtimes:
    desc: Build what bin/prometeu needs to bundle for Windows (./task runtimes -- TARGET... for others)
    cmds:
      - scripts/packages.sh build ship
      - for target in {{.CLI_ARGS | default "windows/amd64"}}; do scripts/build-runtime.sh bin $target; done

  test:
    desc: Run every test
    env:
      PROMETEU_TEST_ALL: 'true'
    cmds:
      - scripts/packages.sh build test
      - for: {var: MODULES}
        cmd: go test -C {{.ITEM}} {{.CLI_ARGS}} ./...

  test-targets:
    desc: Test the Windows build under Wine, and linux/arm64 under qemu-user
    env:
      PROMETEU_TEST_ALL: 'true'
    cmds:
      - scripts/packages.sh build ship test-targets
      - go test -tags targets -count=1 -timeout 20m ./internal/e2e -run '^TestTarget' {{.CLI_ARGS}}

  lint:
    desc: Run gofmt, go vet and staticcheck, compile for macOS, Windows and the web, and check the JavaScript
    cmds:
      - scripts/packages.sh build
      - |
        unformatted=$(gofmt -l $(ls -d *.go */ | grep -v -e ^bin/ -e ^dist/))
        if [ -n "$unformatted" ]; then echo "gofmt would change:" $unformatted >&2; exit 1; fi
      - for: {var: MODULES}
        cmd: cd {{.ITEM}} && go vet ./... && go run {{.STATICCHECK}} ./...
      - go vet -tags targets ./internal/e2e
      - scripts/cross-build.sh darwin/arm64 windows/amd64
      - GOOS=js GOARCH=wasm go vet ./cmd/prometeu-web ./internal/web/player ./core/vm ./internal/pbs
      - scripts/lint-js.sh
      - scripts/vscode.sh
      # The language's test cases, and what past releases wrote, stay as they are.
      - go run ./cmd/prometeu fmt --check examples internal/games internal/pbs internal/bench testdata/busy testdata/dot.pbs

  vscode:
    desc: Pack the VS Code extension as dist/prometeu.vsix
    cmds:
      - scripts/vscode.sh dist/prometeu.vsix

  generate:
    desc: Write the generated code, reference pages, art and sound again
    cmds:
      - go generate ./...

  bench:
    desc: Measure Prometeu beside its peers (./task bench -- SUITE for one suite)
    cmds:
      - scripts/packages.sh build ship bench
      - go run ./internal/bench {{.CLI_ARGS}}

  install:
    desc: Install the command, its plugins and every runtime where go install would (./task install -- FOLDER for elsewhere)
    cmds:
      - scripts/packages.sh build ship
      - scripts/install.sh {{.CLI_ARGS}}

  dist:
    desc: Build the release archives for this machine and for Windows, with checksums, in dist/
    cmds:
      - scripts/packages.sh build ship
      - scripts/dist.sh dist
