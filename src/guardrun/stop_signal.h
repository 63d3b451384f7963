#pragma once

namespace guard {

// Turns SIGTERM and SIGINT into a descriptor that stays readable once either has come. Call it before starting threads.
int watch_stop_signals();

}  // namespace guard
