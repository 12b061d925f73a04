version: "2"

run:
  allow-parallel-runners: true
  tests: true

linters:
  default: standard
  disable: [govet] # .ci/run runs go vet itself.
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - forbidigo
    - gocheckcompilerdirectives
    - gocritic
    - makezero
    - misspell
    - nilerr
    - nilnesserr
    - nolintlint
    - reassign
    - revive
    - sloglint
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign

  settings:
    misspell:
      ignore-rules: [transferer, producto, descripcion] # The last two are Spanish column names.

    # The pure packages: the same inputs always give the same outputs, so a stored call can be replayed.
    # They may import only what is listed, which leaves out files, the network, logs and randomness.
    # The forbidigo exclusions below name the same packages.
    depguard:
      rules:
        pure:
          list-mode: strict
          files:
            - ${base-path}/menu/*.go
            - ${base-path}/order/*.go
            - ${base-path}/orderfsm/*.go
            - ${base-path}/internal/branch/*.go
            - ${base-path}/internal/english/*.go
            - ${base-path}/internal/linenote/*.go
            - ${base-path}/internal/phrase/*.go
            - ${base-path}/internal/textfile/*.go
            - ${base-path}/internal/understand/*.go
            - "!$test"
          allow:
            - bufio$
            - bytes$
            - cmp$
            - container/
            - crypto/sha256$
            - embed$
            - encoding
            - errors$
            - fmt$
            - io$ # Interfaces only: what is read is the caller's choice.
            - iter$
            - maps$
            - math$
            - math/big$
            - math/bits$
            - reflect$
            - regexp$
            - slices$
            - sort$
            - strconv$
            - strings$
            - sync$
            - time$ # For its types. forbidigo bars the clock.
            - time/tzdata$
            - unicode
            - github.com/invopop/jsonschema$
            - github.com/nyaruka/phonenumbers$
            - github.com/santhosh-tekuri/jsonschema/v6
            - golang.org/x/text/
            - voiced/internal/branch$
            - voiced/internal/english$
            - voiced/internal/linenote$
            - voiced/internal/phrase$
            - voiced/internal/textfile$
            - voiced/internal/understand$
            - voiced/menu$
            - voiced/order$
            - voiced/orderfsm$
            - voiced/retrieval$
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^time\.(Now|Since|Until|Sleep|After|AfterFunc|Tick|NewTicker|NewTimer|Local|Time\.Local)$
          msg: a pure package is given the time and the zone
        - pattern: ^(fmt\.(Print|Scan)(f|ln)?|print|println)$
          msg: a pure package does no I/O
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    gocritic:
      disabled-checks:
        - ifElseChain
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      enable-default-rules: true
      rules:
        - name: exported
          arguments: [disable-stuttering-check]

  exclusions:
    rules:
      - linters: [forbidigo]
        path-except: ^(menu|order|orderfsm|internal/(branch|english|linenote|phrase|textfile|understand))/[^/]+\.go$
      - linters: [forbidigo]
        path: _test\.go$
      # Nothing can be done about these. A file that was written must still have its Close checked.
      - linters: [errcheck]
        source: ^\s*defer .*\.(Close|Rollback)\(

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
