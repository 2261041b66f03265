#!/usr/bin/env bash
# Proves docs/slurm/grade-class.sh on a real one-node Slurm, against an unsharded run.
# Needs root, and gradekit on PATH. Slurm runs in namespaces of its own, and ends with this script.
set -euo pipefail

if [[ ${1:-} != --inside ]]; then
    exec unshare --mount --net --pid --fork --mount-proc --kill-child bash "$0" --inside
fi
root=$(cd "$(dirname "$0")/.." && pwd)
ip link set lo up
# Name lookups return nothing on a host whose only address is 127.0.0.1.
ip address add 127.0.0.2/8 dev lo
mount -t tmpfs none /sys/fs/cgroup
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
chmod 755 "$work"
cd "$work"
mkdir state spool

host=$(hostname -s)
echo CgroupPlugin=cgroup/v1 > cgroup.conf
cat > slurm.conf <<CONF
ClusterName=proof
SlurmctldHost=$host(127.0.0.1)
NodeName=$host NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=ALL Default=YES State=UP
SlurmUser=root
AuthInfo=socket=$work/munge.sock
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
SlurmdParameters=config_overrides
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
MpiDefault=none
CONF
export SLURM_CONF=$work/slurm.conf GRADEKIT_CACHE=$work/cache
(umask 077 && head -c 128 /dev/urandom > munge.key)
munged --force --socket "$work/munge.sock" --key-file "$work/munge.key" --pid-file "$work/munged.pid" \
    --log-file "$work/munged.log" --seed-file "$work/munged.seed"
slurmctld -D > slurmctld.log 2>&1 &
slurmd -D > slurmd.log 2>&1 &

wait_for() {
    for _ in $(seq 240); do
        "$@" && return
        sleep 0.5
    done
    tail ./*.log "sharded run"/parts/*.log
    return 1
}
is_idle() { [[ $(sinfo --noheader --format %t 2> /dev/null) == idle ]]; }
is_done() { [[ -z $(squeue --noheader) ]]; }
wait_for is_idle

mkdir "hand ins"
cp "$root"/problems/2178/submissions/{accepted,wrong_answer}/*.c "hand ins"
"$root/docs/slurm/grade-class.sh" 3 "$root/problems/2178" "hand ins" "sharded run" --isolation required
wait_for is_done
gradekit class "$root/problems/2178" "hand ins" --out whole --quiet
cat "sharded run/parts/merge.log"
cmp whole/gradebook.csv "sharded run/gradebook.csv"
echo "three shards on Slurm gave the gradebook of one run"
