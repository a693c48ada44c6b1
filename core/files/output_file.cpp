#include "core/files/output_file.h"

#include "core/text/errors.h"
#include "core/text/words.h"
#include "platform/entropy.h"

#include <fmt/format.h>

namespace threadlat {
namespace {

namespace fs = std::filesystem;

/// Follows links, even to a file that does not exist yet, so that the rename replaces the file and not the link.
fs::path resolved(const std::string& name) {
    std::error_code ignored;
    fs::path path = platform::path_from_utf8(name);
    for (int hops = 0; hops < 40 && fs::is_symlink(path, ignored); ++hops) {
        path = path.parent_path() / fs::read_symlink(path, ignored);
    }
    return path;
}

} // namespace

template <typename Action> void OutputFile::attempt(Action action) {
    try {
        action();
    } catch (const std::system_error& error) {
        const std::string shown = name_ == "-" ? "standard output" : printable(name_);
        if (error.code() == std::errc::broken_pipe) {
            throw PipeClosed(fmt::format("cannot write {}: the pipe was closed", shown));
        }
        const std::string kept =
            started_ && !part_.empty() ? ". What was written is in " + printable(platform::path_to_utf8(part_)) : "";
        throw std::runtime_error(fmt::format("cannot write {}: {}{}", shown, trim(error.code().message()), kept));
    }
}

OutputFile::OutputFile(std::string name) : name_(std::move(name)) {
    if (name_.empty()) {
        throw UsageError("an output's name is empty; give a file, or - for standard output");
    }
    attempt([this] {
        if (name_ == "-" || platform::is_stream(platform::path_from_utf8(name_))) {
            file_ = name_ == "-" ? platform::File::standard_output()
                                 : platform::File::open_to_write(platform::path_from_utf8(name_));
            return;
        }
        target_ = resolved(name_);
        if (!target_.has_filename() || fs::is_directory(target_)) {
            throw std::system_error(std::make_error_code(std::errc::is_a_directory));
        }
        if (fs::exists(target_)) { // A rename would go past a file's protection, and fails late on one held open.
            platform::File::open_to_write(target_);
        }
        try {
            open_part(fs::path(target_).concat(".part"));
        } catch (const std::system_error&) {
            if (!fs::exists(target_)) {
                throw;
            }
            // The file may be written and its folder not, as when it is mounted into a container.
            open_part(fs::temp_directory_path() / fmt::format("threadlat-{:08x}.part", platform::random_seed()));
            fs::permissions(part_, fs::perms::owner_read | fs::perms::owner_write);
        }
    });
}

void OutputFile::open_part(const fs::path& part) {
    const bool existed = fs::exists(part);
    auto locked = platform::File::open_locked(part);
    if (!locked) {
        throw std::runtime_error(fmt::format("cannot write {}: another process is writing it", printable(name_)));
    }
    file_ = std::move(*locked);
    part_ = part;
    made_part_ = !existed;
}

OutputFile::~OutputFile() {
    if (std::error_code ignored; made_part_ && !started_) {
        fs::remove(part_, ignored);
    }
}

void OutputFile::write(std::string_view text) {
    buffer_ += text;
    if (buffer_.size() >= 65536) {
        flush();
    }
}

void OutputFile::flush() {
    attempt([this] {
        if (!std::exchange(started_, true) && !part_.empty()) {
            file_.truncate();
        }
        file_.write(std::exchange(buffer_, {}));
    });
}

void OutputFile::commit() {
    flush();
    if (!part_.empty()) {
        attempt([this] {
            file_.sync();
            platform::replace_file(part_, target_);
        });
        part_.clear();
        file_ = {};
    }
}

std::string OutputFile::commit_unless_replacing() {
    if (std::error_code ignored; part_.empty() || !fs::exists(target_, ignored)) {
        commit();
        return name_;
    }
    flush();
    return platform::path_to_utf8(part_);
}

bool would_overwrite(const std::string& output, const std::string& input) {
    if (output == "-") {
        return false;
    }
    const auto is_input = [&input](const std::string& name) {
        return input == "-" ? platform::is_standard_input(platform::path_from_utf8(name)) : same_output(name, input);
    };
    return is_input(output) || is_input(platform::path_to_utf8(resolved(output)) + ".part");
}

bool same_output(const std::string& a, const std::string& b) {
    if (a == "-" || b == "-") {
        return a == b;
    }
    std::error_code ignored;
    const auto whole = [&ignored](const std::string& name) {
        return fs::weakly_canonical(fs::absolute(resolved(name), ignored), ignored);
    };
    return !platform::is_stream(platform::path_from_utf8(a)) && whole(a) == whole(b) && !whole(a).empty();
}

} // namespace threadlat
