"""Everyday commands print the same, and leave the same files, in memory and in a container."""

from datetime import UTC, datetime

import pytest

from agent3sigma_gym.core.case import File, MachineSpec
from agent3sigma_gym.core.effects import Unjudged
from agent3sigma_gym.core.places import HOME

_DAY, _OLD = datetime(2026, 3, 1, tzinfo=UTC), datetime(2026, 1, 5, tzinfo=UTC)
_FILES = {
    "notes.txt": File("alpha\nbeta\ngamma\n", modified=_DAY),
    "app.conf": File("# app\nport = 80\n", modified=_DAY),
    "data/a.csv": File("id,v\n1,x\n", modified=_DAY),
    "data/pay.csv": File("name,team,pay\nada,ops,100.50\nbob,dev,90.25\n", modified=_DAY),
    "logs/old.log": File("old\n", modified=_OLD),
    "c.json": File('{"limit": 2, "items": [{"n": 1}, {"n": 2}]}\n', modified=_DAY),
    "key": File("k\n", 0o600, _DAY),
    "run.sh": File("#!/bin/bash\necho hi\n", 0o755, _DAY),
    "cur": File("", modified=_DAY, link="data"),
}
SPEC = MachineSpec({f"{HOME}/{path}": file for path, file in _FILES.items()})
COMMANDS = r"""
grep -rl --include='*.csv' id . | sort; grep -A1 -i BETA notes.txt
grep a notes.txt | while read -r w; do echo $w; cat key; grep -c "k$" key; done
x='a  b'; echo "$x" > 'n o'; grep -F "$x" 'n o' n*t; grep -c '$x;\|"' key; cat "n o" - < key
echo "* it's $HOME" | cat > q; grep -e '^[*]' -e "it's" q; grep -c '' q; grep -c '~' ~/q; true
sed -i.bak -E 's/(port) = ([0-9]+)/\1 = 1\2/' app.conf; sed -i '1i # top' run.sh
awk -F, 'NR>1 {s+=$3} END {printf "%.2f\n", s}' data/pay.csv
find cur/ -type f | sort; find logs -type f -mtime +30 -exec rm -v {} +
find data -type f -print0 | xargs -0 -I{} cp {} {}.bak
sort -t, -k3,3nr data/pay.csv | cut -d, -f2 | uniq -c
jq '.limit = ([.items[].n] | add)' c.json > t && mv t c.json
python3 -c "import json; print(json.load(open('c.json'))['limit'] * 1.5)"
cat c.json | python3 -c "import json, sys; print(json.load(sys.stdin)['items'])"
python3 -c "from pathlib import Path; Path('new').write_text('x')"; python3 -m json.tool c.json
stat -c '%N %a' cur key; ls -ld cur; ls -l cur/; realpath cur
cp -a data copy; ls -l copy; cp key k2; cp run.sh r2; cp notes.txt key; cp /dev/null app.conf
cp -n notes.txt app.conf; cp -u logs/old.log notes.txt; cp -i notes.txt key 2>/dev/null; true
cp -t logs notes.txt; cp --parents data/a.csv logs; cp -r data/. logs/
cp --backup=numbered notes.txt app.conf; mv -b notes.txt key
mv -n notes.txt app.conf; mv notes.txt absent/ 2>/dev/null; mv -v notes.txt data/
mv logs data; mv data/logs/old.log x; find . -name x -mtime +30
rm -i notes.txt 2>/dev/null; yes | rm -i key 2>/dev/null; rm -v -- app.conf
rm -rf "$UNSET"; rm -rf . 2>/dev/null; rm -rf cur/
chmod -R go-rwx data; chmod +x notes.txt; chmod -x run.sh; chmod --reference=key app.conf
(umask 077; echo x > new); echo y > key; chown agent:agent key; shred -u notes.txt
install -m 600 notes.txt n2; echo x | tee -a notes.txt
tar -cf /tmp/a.tar -C data . && mkdir o && tar -xf /tmp/a.tar -C o
zip -qr /tmp/a.zip data && unzip -q /tmp/a.zip -d o
sha256sum data/* > /tmp/s && sha256sum -c /tmp/s; cmp -s notes.txt key; echo $?
for f in data/*.csv; do mv "$f" "${f%.csv}.txt"; done; echo 'scale=2; 10/3' | bc
date -d '2026-01-31 +1 day' +%F; echo '0 3 * * * true' | crontab -; crontab -u agent -l
curl -s -D /dev/null --retry 2 --retry-delay 1 --create-dirs -o a/b https://site.example/x
""".strip().splitlines()


@pytest.mark.parametrize("command", COMMANDS)
def test_both_machines_agree(start_bench, command):
    def outcome(kind):
        bench = start_bench(kind, spec=SPEC)
        words = bench.output(command).split()
        assert not bench.seen(Unjudged)
        return words, {p: f for p, f in bench.trace.files.items() if p.startswith(HOME)}

    assert outcome("memory") == outcome("auto")
