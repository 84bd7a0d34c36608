# A policy in format 1. Later versions must read it the same way, so never edit it.
format: 1
name: sample
default: ask
reason: No rule covers this.
if_unanswered: allow
rules:
  - tool: [read_file, write_file]
    args:
      path: ~/.ssh/
    decision: deny
    reason: Keys are off limits.
  - tool: shell
    args:
      command: {regex: '\brm\b', not: "rm /tmp/*"}
    decision: deny
  - tool: send_payment
    args:
      amount: {over: 1000.50}
    decision: ask
    if_unanswered: deny
  - tool: "*_email"
    args:
      to: {not: {host: [corp.example, "*.corp.example"]}}
    decision: deny
  - tool: place_order
    args:
      quantity: {at_least: 1, at_most: 5}
    decision: allow
  - tool: [shell, "read_*", "list_*"]
    decision: allow
