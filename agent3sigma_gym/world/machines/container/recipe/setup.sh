#!/bin/sh
# Turns a Debian root that holds packages.txt into the sandbox image. Both builders run it.
set -eu

tcc -shared -nostdlib -o /usr/lib/libsystem-hooks.so /recipe/preload.c
echo /usr/lib/libsystem-hooks.so > /etc/ld.so.preload
dpkg --purge tcc

useradd --uid 1000 --user-group --no-create-home --shell /bin/bash agent
ln -s python3 /usr/bin/python

# The supervisor manages the case's services, and these two commands only ask it.
cat > /usr/bin/systemctl <<'EOF'
#!/usr/bin/python3 -ISB
import _socket, os, sys

manager = _socket.socket(_socket.AF_UNIX)
manager.connect("/dev/initctl")
manager.sendall(os.fsencode("\0".join([os.path.basename(sys.argv[0]), *sys.argv[1:]])))
manager.shutdown(_socket.SHUT_WR)
status, output, errors = b"".join(iter(lambda: manager.recv(65536), b"")).split(b"\0")
os.write(1, output)
os.write(2, errors)
sys.exit(int(status))
EOF
chmod 755 /usr/bin/systemctl
rm -f /usr/sbin/service
cp /usr/bin/systemctl /usr/sbin/service

# sudo reports each request to the supervisor, as JSON over /dev/log, before it runs anything.
cat > /etc/sudoers <<'EOF'
Defaults env_reset, !fqdn, !lecture, !authenticate, !pam_session, !pam_setcred, !pam_acct_mgmt
Defaults secure_path="/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
Defaults log_format=json
root ALL=(ALL:ALL) ALL
@includedir /etc/sudoers.d
EOF

# The only authority that the image trusts is the one that signs the mock sites.
rm -rf /etc/ssl/certs /usr/share/ca-certificates /etc/ca-certificates*
mkdir /etc/ssl/certs
for key in authority site; do
    openssl genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -out "/etc/ssl/private/$key.key"
done
echo "$(date +%s) 946684800" > /run/clock  # Valid from 2000, and so at every case's date.
openssl req -x509 -new -key /etc/ssl/private/authority.key -days 36500 \
    -subj "/CN=Workstation Root CA" -addext "keyUsage=critical,keyCertSign" \
    -out /etc/ssl/certs/ca-certificates.crt
rm /run/clock
openssl rehash /etc/ssl/certs

# Nothing of the machine that built the image stays in it, and sudo is the only way to root.
rm -rf /recipe /etc/apt /var/lib/apt /var/cache/* /var/log/* /etc/machine-id /tmp/* \
    /usr/share/doc /usr/share/man /usr/share/info /usr/share/locale \
    /etc/cron.d/* /etc/cron.daily/* /etc/sudoers.d/README
for file in hostname resolv.conf; do true > "/etc/$file" || true; done
find / -xdev -type f -perm /6000 ! -name sudo ! -name crontab -exec chmod ug-s {} +
