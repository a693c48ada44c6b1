#pragma once

#include <map>
#include <optional>
#include <string>

namespace threadlat::platform {

/// What explains a number, by the keys in docs/formats.md. What is unknown is absent. Nothing here identifies a
/// machine or a person.
std::map<std::string, std::string> describe_system();

std::optional<std::string> environment_variable(const char* name);

/// Whether a window could be opened.
bool has_display();

/// The Qt platform plugin that can draw text into an image with no display.
const char* headless_qt_platform();

/// Lifts what the OS puts on a process as a whole: slowing it down for having no visible window, and an inherited
/// mask that no thread may leave. A refusal is harmless.
void lift_process_restrictions();

} // namespace threadlat::platform
