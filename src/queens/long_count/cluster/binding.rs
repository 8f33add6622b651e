//! Noticing that a launcher has bound a rank to a part of its machine. By default Open MPI binds
//! one or two ranks to a core each, and more to a socket or a NUMA node.

use mpi::traits::Communicator;

use super::Cluster;
use crate::Context;
use crate::sys::{cpus_if_unbound, usable_cpus};

impl Cluster {
    /// Warns, once for each machine, if its ranks cannot use the CPUs that they need. Every rank
    /// must call this, since finding those that share a machine is a collective operation.
    pub(crate) fn warn_of_binding(&self, context: &Context) {
        let local_ranks = self.world.split_shared(self.world.rank());
        let (usable, all) = (usable_cpus(), cpus_if_unbound());
        if local_ranks.rank() == 0
            && is_cramped(local_ranks.size() as usize, context.threads(), usable, all)
        {
            let rank = self.world.rank();
            context.warn(&format!(
                "rank {rank} is bound to {usable} of its machine's {all} CPUs, however many \
                 threads it has; use `mpirun --bind-to none` or `srun --cpus-per-task`"
            ));
        }
    }
}

/// Whether a machine's `ranks`, each on `usable` of `all` CPUs, lack some or leave some idle.
fn is_cramped(ranks: usize, threads: usize, usable: usize, all: usize) -> bool {
    usable < threads.min(all) || ranks * usable < all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_rank_on_one_of_two_sockets_is_cramped_and_one_on_each_is_not() {
        assert!(is_cramped(1, 32, 32, 64));
        assert!(!is_cramped(2, 32, 32, 64) && !is_cramped(1, 8, 64, 64));
    }
}
