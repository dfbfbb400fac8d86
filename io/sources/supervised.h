// What all sources share: a name in every message, a steady clock, and waiting for what is away.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "io/sources/source.h"

namespace freckle::io {

// Opens one source, again after each loss. That source's errors need not name it, and its times may
// start anywhere.
using Connect = std::function<std::unique_ptr<Source>()>;

// Connects now, or waits if the options say so. Once frames have come, Unavailable is a notice
// instead of an error, and times go on rising across the gap. An empty `name` takes the source's.
std::unique_ptr<Source> supervise(std::string name, Connect connect, const SourceOptions& options);

}  // namespace freckle::io
