#!/usr/bin/env bash
# Grades a class as a Slurm job array, and merges the parts in a job that waits for it.
#
#   grade-class.sh SHARDS PROBLEM SUBMISSIONS OUT [MORE FLAGS FOR gradekit class]
#
# Every node must see gradekit and these paths. Choose the partition and the like with Slurm's own
# SBATCH_* variables, and the cores for each part with CPUS. Prints the id of the merging job.
set -euo pipefail

if (($# < 4)); then
    sed -n '2,7s/^# \?//p' "$0" >&2
    exit 2
fi
declare -ri shards=$1
declare -r problem=$2 submissions=$3 out=$4
shift 4
gradekit=$(command -v gradekit)
mkdir -p "$out/parts"
# A part that dies must not be merged with its marks from an earlier run.
rm -f "$out"/parts/*/results.json

# The arguments reach each job as arguments, so no path is ever read as shell text.
array=$(sbatch --parsable --job-name gradekit --array "1-$shards" --cpus-per-task "${CPUS:-1}" \
    --output "$out/parts/%a.log" /dev/stdin "$gradekit" "$out" "$shards" "$problem" "$submissions" "$@" <<'JOB'
#!/bin/sh
gradekit=$1 part=$2/parts/$SLURM_ARRAY_TASK_ID shard=$SLURM_ARRAY_TASK_ID/$3
shift 3
exec "$gradekit" class "$@" --shard "$shard" --out "$part" --jobs "$SLURM_CPUS_PER_TASK"
JOB
)

# Not `afterok`: a part with a JE exits with 3 and still has results. A part that died has none,
# and `report` names it.
sbatch --parsable --job-name gradekit-merge --dependency "afterany:${array%%;*}" \
    --output "$out/parts/merge.log" /dev/stdin "$gradekit" "$out" <<'JOB'
#!/bin/sh
exec "$1" report "$2"/parts/*/results.json --out "$2"
JOB
