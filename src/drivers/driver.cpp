#include "src/drivers/driver.h"

#include <poll.h>

namespace guard {

bool peer_hung_up(int socket) {
  pollfd watched{.fd = socket, .events = POLLIN};
  return ::poll(&watched, 1, 0) > 0;
}

}  // namespace guard
