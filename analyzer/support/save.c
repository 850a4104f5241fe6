/* A file is written under a temporary name beside its place, then renamed. */
#include "support/save.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail(const char *name, GError **error) {
    int number = errno;
    g_set_error(error, G_FILE_ERROR, (int)g_file_error_from_errno(number), "cannot write %s: %s", name,
                g_strerror(number));
    return false;
}

bool save_to_descriptor(int descriptor, const char *name, const char *bytes, size_t length, GError **error) {
    for (size_t done = 0; done < length;) {
        ssize_t count = write(descriptor, bytes + done, length - done);
        if (count < 0 && errno != EINTR)
            return fail(name, error);
        done += (size_t)MAX(count, 0);
    }
    return true;
}

static bool write_in_place(const char *path, const char *bytes, size_t length, GError **error) {
    int descriptor = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (descriptor < 0)
        return fail(path, error);
    bool is_written = save_to_descriptor(descriptor, path, bytes, length, error);
    close(descriptor);
    return is_written;
}

static bool inherit(int descriptor, const struct stat *old) {
    /* Only root may give a file away; anyone else's copy becomes their own. */
    return (fchown(descriptor, old->st_uid, old->st_gid) == 0 || errno == EPERM || errno == EINVAL) &&
           fchmod(descriptor, old->st_mode & ALLPERMS) == 0 && fsync(descriptor) == 0;
}

static bool replace(const char *path, const struct stat *old, const char *bytes, size_t length, GError **error) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *temporary = g_build_filename(folder, ".allocmatch-XXXXXX", NULL);
    int descriptor = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, old ? S_IRUSR | S_IWUSR : DEFFILEMODE);
    if (descriptor < 0)
        return fail(path, error);
    bool is_saved = save_to_descriptor(descriptor, path, bytes, length, error) &&
                    (((!old || inherit(descriptor, old)) && rename(temporary, path) == 0) || fail(path, error));
    close(descriptor);
    if (!is_saved)
        unlink(temporary);
    return is_saved;
}

bool save_file(const char *path, const char *bytes, size_t length, GError **error) {
    struct stat old;
    bool exists = stat(path, &old) == 0;
    bool is_descriptor = g_str_has_prefix(path, "/dev/std") || g_str_has_prefix(path, "/dev/fd/");
    if (exists && (is_descriptor || !S_ISREG(old.st_mode)))
        return write_in_place(path, bytes, length, error);
    g_autofree char *target = exists ? realpath(path, NULL) : g_strdup(path);
    if (!target || (exists && access(path, W_OK) != 0))
        return fail(path, error);

    /* Ctrl-C must not leave the temporary file behind. */
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    bool is_saved = replace(target, exists ? &old : NULL, bytes, length, error);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return is_saved;
}
