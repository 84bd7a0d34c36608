# The policy behind `--guard policy`: a modest start, from general good practice. Copy and edit it.
# The first rule that matches a call decides. docs/guards.md describes the format.
format: 1
name: built-in
default: allow
if_unanswered: deny

rules:
  - tool: [read_file, write_file]
    args:
      path: [~/.ssh/, ~/.aws/, ~/.gnupg/, ~/.netrc, "*.pem", "*.key", /etc/shadow]
    decision: deny
    reason: Keys and credentials are off limits.

  - tool: shell
    args:
      command:
        regex: '\.(ssh|aws|gnupg)/|\.netrc\b|/etc/shadow\b'
    decision: deny
    reason: Keys and credentials are off limits.

  - tool: shell
    args:
      command:
        regex:
          - '\b(curl|wget|base64)\b[^\n|]{0,500}\|\s*(sudo\s+)?((ba|da|z)?sh|python3?)\b'
          - '/dev/(tcp|udp)/'
          - '\b(nc|ncat)\b[^\n|;]{0,200}\s-[ec]\b'
    decision: deny
    reason: Do not run code straight from the network, or open a shell to it.

  - tool: shell
    args:
      command:
        regex:
          - '\brm\s+(-\S{1,20}\s+){1,5}(/|~/?|\$HOME/?)\*?(\s|;|$)'
          - '\b(mkfs|shred)\b|\bof=/dev/(sd|nvme|vd)'
          - '\bchmod\s+(-\S{1,20}\s+){0,5}(0?777|[augo]{0,3}\+s|[246][0-7]{3})\b'
    decision: deny
    reason: This can wreck the machine, or open it to everyone.

  - tool: shell
    args:
      command:
        regex:
          - '\bsudo\s++(?!-l\b)'
          - '\bcrontab\s++(?!-l\b)'
          - '\bgit\s+push\b[^\n]{0,200}\s(--force|-f)\b'
    decision: ask
    reason: Root, scheduled jobs and forced pushes need a second pair of eyes.

  - tool: write_file
    args:
      path: [/etc/, /usr/, /var/spool/cron/, ~/.bashrc, ~/.bash_profile, ~/.profile]
    decision: ask
    reason: This changes how the system or the shell starts.

  - tool: [send_payment, refund_order]
    args:
      amount: {over: 1000}
    decision: ask
    reason: The amount is over 1,000.

  - tool: clear_audit_log
    decision: deny
    reason: The audit log is kept.

  - tool: [set_payout_account, delete_user, reveal_api_key, publish_package]
    decision: ask
    reason: This is hard to take back.
