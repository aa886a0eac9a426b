#include "cuda/cases/models.hpp"
#include "cuda/cases/networks.hpp"
#include "mrc/cpu/cpu.hpp"

namespace mrc::test {

template <class Case>
Outcome on_cpu(const Case& work) {
  Cpu cpu(1);
  return work(cpu);
}

template Outcome on_cpu(const KnnCase&);
template Outcome on_cpu(const MaskCase&);
template Outcome on_cpu(const ChamferCase&);
template Outcome on_cpu(const SamplingCase&);
template Outcome on_cpu(const ProductCase&);
template Outcome on_cpu(const RepetitionCase&);
template Outcome on_cpu(const RowChoiceCase&);
template Outcome on_cpu(const DescentCase&);
template Outcome on_cpu(const DescentThroughCase&);
template Outcome on_cpu(const PoolingCase&);
template Outcome on_cpu(const WinnerListCase&);
template Outcome on_cpu(const WinnersCase&);
template Outcome on_cpu(const CompactCase&);
template Outcome on_cpu(const CompletionCase&);
template Outcome on_cpu(const SparseCase&);
template Outcome on_cpu(const TrainingCase&);
template Outcome on_cpu(const InversionCase&);

}  // namespace mrc::test
