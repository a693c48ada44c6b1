#include "core/primitives/arenas.h"

namespace threadlat {

bool ArenaSpace::grow(std::size_t end) {
    std::size_t committed = committed_.value;
    while (committed < end) {
        if (committed == memory_.size() || !memory_.commit(committed, chunk)) {
            return false;
        }
        if (committed_.value.compare_exchange_strong(committed, committed + chunk)) {
            committed += chunk;
        }
    }
    return true;
}

} // namespace threadlat
