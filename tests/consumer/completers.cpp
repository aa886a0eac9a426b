#include <mrc/completion/completer.hpp>
#include <mrc/cpu/cpu.hpp>

template class mrc::Completer<mrc::Cpu>;
