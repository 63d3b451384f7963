#pragma once

namespace guard {

// For std::visit. Name every alternative: a new one then fails to compile rather than pass unread.
template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

}  // namespace guard
