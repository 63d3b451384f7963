#include "src/drivers/driver.h"

#include <fmt/core.h>
#include <poll.h>

namespace guard {

Fallible<Written> may_commit(const Call& call, const Written& written) {
  if (call.cancelled()) return call_cancelled();
  if (written.rows <= call.tool.max_writes()) return written;
  return fail(ErrorCode::ForbiddenPolicy,
              fmt::format("the statement changed {} rows but max-writes is {}, so it was rolled back", written.rows,
                          call.tool.max_writes()));
}

bool peer_hung_up(int socket) {
  pollfd watched{.fd = socket, .events = POLLIN};
  return ::poll(&watched, 1, 0) > 0;
}

}  // namespace guard
