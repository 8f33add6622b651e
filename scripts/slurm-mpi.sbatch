#!/usr/bin/env bash
# Counts Q(N) as one MPI job under Slurm, with one rank on each node and a thread for each CPU.
#
# usage: sbatch scripts/slurm-mpi.sbatch N [JOURNAL] [FLAG...]
#   FLAG...    passed on to `queenside count`, such as --decomposition color-split-1
#   QUEENSIDE  the program, built with `--features mpi` (default: queenside)
#
# Submitting it again resumes, on any number of nodes. Fit these lines to your cluster, load its
# MPI module, and set SLURM_MPI_TYPE (to pmix, say) if its `srun` needs that:
#SBATCH --job-name=queenside
#SBATCH --nodes=8
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=64
#SBATCH --mem-per-cpu=1G
#SBATCH --time=24:00:00
#SBATCH --requeue
set -euo pipefail

n=${1:?usage: sbatch slurm-mpi.sbatch N [JOURNAL] [FLAG...]}
shift
journal=q$n.journal
if [[ ${1:--} != -* ]]; then journal=$1 && shift; fi
cpus=${SLURM_CPUS_PER_TASK:-1}
threads=(--threads "$cpus")
if [[ " $*" == *" --threads"* ]]; then threads=(); fi

# Without --kill-on-bad-exit, rank 0 would wait for a dead rank's pieces until the time limit.
srun --cpus-per-task="$cpus" --kill-on-bad-exit \
  "${QUEENSIDE:-queenside}" count "$n" --mpi --journal "$journal" "${threads[@]}" "$@"
