//! Noticing that a launcher has bound a rank to one core, as Open MPI does by default.

use mpi::traits::Communicator;

use super::Cluster;
use crate::Context;
use crate::sys::{installed_cpus, usable_cpus};

/// One core may be two CPUs.
const CPUS_OF_A_CORE: usize = 2;

impl Cluster {
    /// Warns once for each machine. Every rank must call this.
    pub(crate) fn warn_of_binding(&self, context: &Context) {
        let neighbors = self.world.split_shared(self.world.rank());
        let (usable, installed) = (usable_cpus(), installed_cpus());
        let is_crowded = usable < context.threads().min(installed);
        // By default a bound rank starts few threads, and so leaves the other cores idle.
        let leaves_idle =
            usable <= CPUS_OF_A_CORE && neighbors.size() as usize * usable < installed;
        if neighbors.rank() == 0 && (is_crowded || leaves_idle) {
            let rank = self.world.rank();
            context.warn(&format!(
                "rank {rank} is bound to {usable} of its machine's {installed} CPUs, however many \
                 threads it has; use `mpirun --bind-to none` or `srun --cpus-per-task`"
            ));
        }
    }
}
