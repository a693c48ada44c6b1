#pragma once

#include "platform/file.h"

#include <functional>
#include <string>

namespace threadlat {

/// Somewhere that results go: `-` for standard output, a device or pipe, or a regular file. A regular file is written
/// as a locked NAME.part and renamed at the end, so that a failed run never costs an older file.
///
/// Failures throw std::runtime_error naming the file and the cause, or PipeClosed.
class OutputFile {
public:
    /// Fails now if it could not be written later.
    explicit OutputFile(std::string name);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    /// Removes the .part only if this made it and never wrote to it.
    ~OutputFile();

    void write(std::string_view text);
    void flush();
    void commit();
    /// Commits what is incomplete, unless that would replace an older file. Returns where the content then is.
    std::string commit_unless_replacing();

    [[nodiscard]] const std::string& name() const { return name_; }
    /// Not standard output, a device or a pipe.
    [[nodiscard]] bool is_regular() const { return !target_.empty(); }

private:
    template <typename Action> void attempt(Action action);
    void open_part(const std::filesystem::path& part);

    std::string name_;
    std::filesystem::path target_;
    std::filesystem::path part_; ///< Empty for a stream, and after the rename.
    platform::File file_;
    std::string buffer_;
    bool made_part_ = false;
    bool started_ = false;
};

/// Whether two names lead to the same output.
bool same_output(const std::string& a, const std::string& b);

/// Whether writing the output, or its `.part`, would replace the input. That may be `-`, redirected from a file.
bool would_overwrite(const std::string& output, const std::string& input);

/// Writes a whole file, piece by piece. Throws as an OutputFile does.
inline void write_file(const std::string& name,
                       const std::function<void(const std::function<void(std::string_view)>&)>& write) {
    OutputFile file(name);
    write([&file](std::string_view text) { file.write(text); });
    file.commit();
}

} // namespace threadlat
