//! The one list of workloads and solvers.

use crate::network::{self, ArrayChecker, BitboardChecker};
use crate::queens::{Queens, count, scheduler_workload};
use crate::{Error, Registry};

impl Registry {
    /// Every workload and solver that Queenside ships.
    pub fn standard() -> Registry {
        let mut registry = Registry::new();
        register(&mut registry).expect("the built-in names are distinct");
        registry
    }
}

fn register(registry: &mut Registry) -> Result<(), Error> {
    registry.add_workload(Queens)?;
    registry.add_solver(count::Permutations)?;
    registry.add_solver(count::Matrix)?;
    registry.add_solver(count::DancingLinks)?;
    registry.add_solver(count::Array)?;
    registry.add_solver(count::Bitboard)?;
    registry.add_solver(count::Mirror)?;
    registry.add_solver(count::Symmetry)?;
    registry.add_solver(count::Frontier)?;
    registry.add_solver(count::ColorSplit::default())?;

    registry.add_workload(network::workloads::CheckWorkload)?;
    registry.add_workload(network::workloads::PerftWorkload)?;
    registry.add_workload(network::workloads::WinWorkload)?;
    registry.add_workload(network::workloads::SearchWorkload)?;
    network::workloads::add_engine_checker::<ArrayChecker>(registry)?;
    network::workloads::add_engine_checker::<BitboardChecker>(registry)?;

    #[cfg(feature = "solve")]
    {
        use crate::queens::{Completion, solve};
        registry.add_workload(Completion)?;
        registry.add_solver(solve::Backtrack)?;
        registry.add_solver(solve::Sat)?;
        registry.add_solver(solve::MinConflicts)?;
        registry.add_solver(solve::Auto)?;
    }

    scheduler_workload::register(registry)?;
    #[cfg(feature = "peers")]
    registry
        .add_scheduler(crate::scheduling::peers::Forte)?
        .add_scheduler(crate::scheduling::peers::Tokio)?;

    Ok(())
}
