#!/usr/bin/env bash
# Counts Q(N) as a Slurm job array: each task counts one of K shards into a journal of its own.
#
# usage: sbatch --array=1-K scripts/slurm-array.sbatch N K [FOLDER] [FLAG...]
#   FLAG...    passed on to `queenside count`, such as --decomposition color-split-1
#   QUEENSIDE  the program (default: queenside)
#
# `queenside journal merge FOLDER/*.journal` then prints the total, or the unfinished shards as a
# list for --array. Submitting a task again resumes it. Fit these lines to your cluster:
#SBATCH --job-name=queenside
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=16
#SBATCH --mem-per-cpu=1G
#SBATCH --time=24:00:00
#SBATCH --requeue
set -euo pipefail

usage="usage: sbatch --array=1-K slurm-array.sbatch N K [FOLDER] [FLAG...]"
n=${1:?$usage}
shards=${2:?$usage}
shift 2
folder=q$n
if [[ ${1:--} != -* ]]; then folder=$1 && shift; fi
shard=${SLURM_ARRAY_TASK_ID:?$usage}
threads=(--threads "${SLURM_CPUS_PER_TASK:-1}")
if [[ " $*" == *" --threads"* ]]; then threads=(); fi
mkdir -p "$folder"

# With `exec`, Slurm's SIGTERM at the time limit reaches the count itself.
exec "${QUEENSIDE:-queenside}" count "$n" --shard "$shard/$shards" \
  --journal "$folder/q$n-$shard-of-$shards.journal" "${threads[@]}" "$@"
