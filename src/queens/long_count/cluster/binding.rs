//! Noticing that a launcher has bound a rank to one core, as Open MPI does by default.

use mpi::traits::Communicator;

use super::Cluster;
use crate::Context;
use crate::sys::{installed_cpus, usable_cpus};

/// With hyperthreading, one core appears as two CPUs.
const CPUS_PER_CORE: usize = 2;

impl Cluster {
    /// Warns, once for each machine, if its ranks cannot use the CPUs that they need. Every rank
    /// must call this, since finding those that share a machine is a collective operation.
    pub(crate) fn warn_of_binding(&self, context: &Context) {
        let local_ranks = self.world.split_shared(self.world.rank());
        let usable = usable_cpus();
        let installed = installed_cpus();
        let has_too_few = usable < context.threads().min(installed);
        // By default a bound rank starts few threads, and so leaves the other cores idle.
        let leaves_idle =
            usable <= CPUS_PER_CORE && local_ranks.size() as usize * usable < installed;
        if local_ranks.rank() == 0 && (has_too_few || leaves_idle) {
            let rank = self.world.rank();
            context.warn(&format!(
                "rank {rank} is bound to {usable} of its machine's {installed} CPUs, however many \
                 threads it has; use `mpirun --bind-to none` or `srun --cpus-per-task`"
            ));
        }
    }
}
