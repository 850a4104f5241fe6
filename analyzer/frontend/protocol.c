#include "frontend/protocol.h"

#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

static const Layout unsaved_layout =
    LAYOUT(UnsavedFile, TEXT_LINK(UnsavedFile, path), ARRAY_LINK(UnsavedFile, bytes, size, u8_layout));
static const Layout dependency_layout = LAYOUT(Dependency, TEXT_LINK(Dependency, path));
static const Layout lookup_layout = LAYOUT(Lookup, TEXT_LINK(Lookup, folder), TEXT_LINK(Lookup, name));

// clang-format off
const Layout job_layout = LAYOUT(Job,
    TEXT_LINK(Job, root),
    TEXT_LINK(Job, path),
    WORDS_LINK(Job, headers),
    WORDS_LINK(Job, flags.system_arguments),
    WORDS_LINK(Job, flags.project_arguments),
    WORDS_LINK(Job, flags.forced_includes),
    WORDS_LINK(Job, flags.quote_folders),
    WORDS_LINK(Job, flags.include_folders),
    ARRAY_LINK(Job, unsaved, unsaved_count, unsaved_layout));

const Layout manifest_layout = LAYOUT(Manifest,
    ARRAY_LINK(Manifest, dependencies, dependency_count, dependency_layout),
    ARRAY_LINK(Manifest, lookups, lookup_count, lookup_layout),
    ARRAY_LINK(Manifest, borrowed, borrowed_count, u64_layout),
    TEXT_LINK(Manifest, trouble.cause),
    TEXT_LINK(Manifest, trouble.advice),
    TEXT_LINK(Manifest, trouble.path),
    TEXT_LINK(Manifest, remark));

const Layout reply_layout = LAYOUT(Reply,
    TEXT_LINK(Reply, reason),
    ARRAY_LINK(Reply, culprits, culprit_count, u32_layout),
    OPTIONAL_LINK(Reply, manifest, manifest_layout));
// clang-format on

/* A message is the sizes of its parts, which the descriptors travel with, and then the parts. */
typedef struct {
    size_t sizes[PART_COUNT];
    struct iovec vector;
    struct msghdr header;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int) * MAX_DESCRIPTORS)];
} Envelope;

static void prepare(Envelope *envelope, unsigned descriptor_count) {
    envelope->vector = (struct iovec){envelope->sizes, sizeof envelope->sizes};
    envelope->header = (struct msghdr){.msg_iov = &envelope->vector,
                                       .msg_iovlen = 1,
                                       .msg_control = envelope->control,
                                       .msg_controllen = CMSG_SPACE(sizeof(int) * descriptor_count)};
}

static bool transfer(int socket, Blob blob, bool is_sending) {
    for (size_t done = 0; done < blob.size;) {
        ssize_t count = is_sending ? send(socket, blob.data + done, blob.size - done, MSG_NOSIGNAL)
                                   : recv(socket, blob.data + done, blob.size - done, MSG_WAITALL);
        if (count > 0)
            done += (size_t)count;
        else if (count == 0 || errno != EINTR)
            return false;
    }
    return true;
}

bool message_send(int socket, const Message *message) {
    Envelope envelope = {0};
    prepare(&envelope, message->descriptor_count);
    for (int i = 0; i < PART_COUNT; i++)
        envelope.sizes[i] = message->parts[i].size;
    size_t descriptors_size = sizeof(int) * message->descriptor_count;
    struct cmsghdr *control = (struct cmsghdr *)envelope.control;
    *control =
        (struct cmsghdr){.cmsg_len = CMSG_LEN(descriptors_size), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(control), message->descriptors, descriptors_size);
    bool is_sent = TEMP_FAILURE_RETRY(sendmsg(socket, &envelope.header, MSG_NOSIGNAL)) == sizeof envelope.sizes;
    for (int i = 0; i < PART_COUNT; i++)
        is_sent = is_sent && transfer(socket, message->parts[i], true);
    return is_sent;
}

bool message_receive(int socket, Message *message) {
    Envelope envelope = {0};
    prepare(&envelope, MAX_DESCRIPTORS);
    *message = (Message){0};
    if (TEMP_FAILURE_RETRY(recvmsg(socket, &envelope.header, MSG_CMSG_CLOEXEC)) != sizeof envelope.sizes)
        return false;
    const struct cmsghdr *control = CMSG_FIRSTHDR(&envelope.header);
    if (control) {
        message->descriptor_count = MIN((control->cmsg_len - CMSG_LEN(0)) / sizeof(int), (size_t)MAX_DESCRIPTORS);
        memcpy(message->descriptors, CMSG_DATA(control), sizeof(int) * message->descriptor_count);
    }
    for (int i = 0; i < PART_COUNT; i++) {
        message->parts[i] = (Blob){g_malloc(envelope.sizes[i]), envelope.sizes[i]};
        if (!transfer(socket, message->parts[i], false))
            return false;
    }
    return true;
}

void message_clear(Message *message) {
    for (int i = 0; i < PART_COUNT; i++)
        blob_clear(&message->parts[i]);
    while (message->descriptor_count)
        close(message->descriptors[--message->descriptor_count]);
}

Blob message_take(Message *message, int part) {
    Blob blob = message->parts[part];
    message->parts[part] = (Blob){0};
    return blob;
}
