#pragma once

#include <string>

#include "support/descriptor.hpp"

namespace evtrace::inline v1::collect {

enum class links : bool { refused, own_followed };
enum class missing_folders : bool { refused, made };

/// Opens a folder below `root` one step at a time, so that no other user's symbolic link is
/// followed.
descriptor open_folder(const descriptor& root, const std::string& path, links rule,
                       missing_folders missing);

}  // namespace evtrace::inline v1::collect
