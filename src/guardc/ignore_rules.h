#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace guard::cli {

// The patterns of the .gitignore files that are in force in one folder, as gitignore(5) defines them.
class IgnoreRules {
 public:
  // `folder` is where the patterns apply: an absolute path that ends in a slash. Later patterns win.
  void add(const std::string& folder, std::string_view gitignore);

  size_t size() const { return patterns_.size(); }
  void keep_first(size_t count) { patterns_.resize(count); }

  // `path` is absolute, and lies below every folder added.
  bool ignores(std::string_view path, bool is_folder) const;

 private:
  struct Pattern {
    std::vector<std::string> segments;
    size_t folder_length = 0;
    bool negated = false;
    bool folders_only = false;
  };

  std::vector<Pattern> patterns_;
};

}  // namespace guard::cli
