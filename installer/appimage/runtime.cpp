// The start of an AppImage: a static program with a squashfs appended. It mounts that, or extracts it where there is
// no FUSE, and then becomes AppRun, so that signals and exit codes need no passing on. A detached helper serves the
// mount and cleans up once every process of the app has ended.

#define FUSE_USE_VERSION 32
extern "C" {
#include <squashfuse/ll.h>
}

#include <array>
#include <csignal>
#include <cstdio>
#include <elf.h>
#include <fcntl.h>
#include <filesystem>
#include <fstream>
#include <string>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>
#include <utility>
#include <vector>

namespace {

namespace fs = std::filesystem;

void require(bool holds, const std::string& problem) {
    if (!holds) {
        throw std::runtime_error(problem);
    }
}

/// The section table ends the program.
std::size_t payload_offset(const fs::path& image) {
    Elf64_Ehdr header{};
    require(std::ifstream(image).read(reinterpret_cast<char*>(&header), sizeof header).good(),
            "cannot read " + image.string());
    return header.e_shoff + (std::size_t{header.e_shentsize} * header.e_shnum);
}

void extract_file(sqfs& image, sqfs_inode& inode, const fs::path& path) {
    std::ofstream file(path, std::ios::binary);
    std::vector<char> buffer(std::size_t{1} << 20U);
    for (sqfs_off_t done = 0; std::cmp_less(done, inode.xtra.reg.file_size);) {
        auto size = static_cast<sqfs_off_t>(buffer.size());
        require(sqfs_read_range(&image, &inode, done, &size, buffer.data()) == SQFS_OK && size > 0,
                "the image is damaged");
        file.write(buffer.data(), size);
        done += size;
    }
    require(file.flush().good(), "cannot write " + path.string());
    fs::permissions(path, static_cast<fs::perms>(inode.base.mode & 0755U));
}

void extract(const fs::path& from, const fs::path& folder) {
    sqfs image{};
    sqfs_traverse walk{};
    sqfs_err error = SQFS_OK;
    require(sqfs_open_image(&image, from.c_str(), payload_offset(from)) == SQFS_OK &&
                sqfs_traverse_open(&walk, &image, sqfs_inode_root(&image)) == SQFS_OK,
            "the image is damaged");
    fs::create_directories(folder);
    while (sqfs_traverse_next(&walk, &error)) {
        if (walk.dir_end) {
            continue;
        }
        sqfs_inode inode{};
        require(sqfs_inode_get(&image, &inode, walk.entry.inode) == SQFS_OK, "the image is damaged");
        const fs::path path = folder / walk.path;
        if (S_ISDIR(inode.base.mode)) {
            fs::create_directory(path);
        } else if (S_ISLNK(inode.base.mode)) {
            std::array<char, 4096> target{};
            std::size_t size = target.size();
            require(sqfs_readlink(&image, &inode, target.data(), &size) == SQFS_OK, "the image is damaged");
            fs::remove(path);
            fs::create_symlink(target.data(), path);
        } else {
            extract_file(image, inode, path);
        }
    }
    require(error == SQFS_OK, "the image is damaged");
}

void await_end_of(int pipe) {
    for (char byte = 0; read(pipe, &byte, 1) != 0;) {
    }
}

/// Tells `ready` whether it has mounted, and returns once `alive` has no writer left.
void serve(const fs::path& image, const fs::path& folder, bool may_mount, int ready, int alive) {
    fuse_lowlevel_ops operations{};
    operations.getattr = sqfs_ll_op_getattr;
    operations.opendir = sqfs_ll_op_opendir;
    operations.releasedir = sqfs_ll_op_releasedir;
    operations.readdir = sqfs_ll_op_readdir;
    operations.lookup = sqfs_ll_op_lookup;
    operations.open = sqfs_ll_op_open;
    operations.release = sqfs_ll_op_release;
    operations.read = sqfs_ll_op_read;
    operations.readlink = sqfs_ll_op_readlink;
    operations.forget = sqfs_ll_op_forget;
    fuse_args arguments = FUSE_ARGS_INIT(0, nullptr);
    fuse_opt_add_arg(&arguments, "threadlat");
    fuse_opt_add_arg(&arguments, "-oro");
    sqfs_ll_chan channel{};
    sqfs_ll* squash = may_mount ? sqfs_ll_open(image.c_str(), payload_offset(image)) : nullptr;
    const bool mounted = squash != nullptr && sqfs_ll_mount(&channel, folder.c_str(), &arguments, &operations,
                                                            sizeof operations, squash) == SQFS_OK;
    if (mounted) {
        std::thread([session = channel.session] { fuse_session_loop(session); }).detach();
    }
    static_cast<void>(write(ready, mounted ? "y" : "n", 1) == 1);
    await_end_of(alive);
    if (mounted) {
        fuse_session_unmount(channel.session);
    }
}

/// Returns whether the image is now mounted on the folder.
bool start_helper(const fs::path& image, const fs::path& folder, bool may_mount) {
    std::array<int, 2> ready{};
    std::array<int, 2> alive{}; // Its writing end stays open through exec, in every process of the app.
    require(pipe2(ready.data(), O_CLOEXEC) == 0 && pipe(alive.data()) == 0, "cannot create a pipe");
    const pid_t child = fork();
    require(child >= 0, "cannot start a process");
    if (child == 0) {
        if (setsid() >= 0 && fork() == 0) { // Out of reach of Ctrl-C, and holding none of the caller's pipes.
            static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
            close(alive[1]);
            close(ready[0]);
            for (int stream = 0; stream < 3; ++stream) {
                close(stream);
                open("/dev/null", O_RDWR);
            }
            serve(image, folder, may_mount, ready[1], alive[0]);
            std::error_code ignored;
            fs::remove_all(folder, ignored);
        }
        _exit(0);
    }
    close(alive[0]);
    close(ready[1]);
    waitpid(child, nullptr, 0);
    char answer = 'n';
    return read(ready[0], &answer, 1) == 1 && answer == 'y';
}

} // namespace

// NOLINTBEGIN(concurrency-mt-unsafe): this process has one thread
int main(int argc, char** argv) {
    try {
        const fs::path image = fs::read_symlink("/proc/self/exe");
        const std::string first = argc > 1 ? argv[1] : "";
        if (first == "--appimage-offset") {
            std::puts(std::to_string(payload_offset(image)).c_str());
            return 0;
        }
        if (first == "--appimage-extract") {
            extract(image, "squashfs-root");
            return 0;
        }
        const bool told_to_extract = first == "--appimage-extract-and-run";
        std::string folder = fs::absolute(fs::temp_directory_path()) / ".mount_threadlat.XXXXXX";
        require(mkdtemp(folder.data()) != nullptr,
                "cannot create " + folder + "; set TMPDIR to a folder that you can write");
        if (!start_helper(image, folder, !told_to_extract && getenv("APPIMAGE_EXTRACT_AND_RUN") == nullptr)) {
            extract(image, folder);
        }
        setenv("APPIMAGE", image.c_str(), 1);
        setenv("APPDIR", folder.c_str(), 1);
        setenv("ARGV0", argv[0], 1);
        execv((folder + "/AppRun").c_str(), argv + (told_to_extract ? 1 : 0));
        throw std::runtime_error("cannot run a program from " + folder +
                                 "; set TMPDIR to a folder that allows execution");
    } catch (const std::exception& error) {
        static_cast<void>(std::fprintf(stderr, "threadlat: error: %s\n", error.what()));
        return 1;
    }
}
// NOLINTEND(concurrency-mt-unsafe)
