#include "project/language.h"

#include "support/path.h"

#include <string.h>

/* `list` has a space around each word. */
static bool is_listed(const char *list, const char *word, size_t length) {
    if (!length || memchr(word, ' ', length))
        return false;
    for (const char *at = list; (at = memmem(at + 1, strlen(at + 1), word, length));)
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

typedef struct {
    FileKind kind;
    const char *extensions, *languages;
} KindNames;

static const KindNames kinds[] = {
    {FILE_C, " c ", " c "},
    {FILE_CXX, " cpp cc cxx c++ cp C CPP CC CXX ", " c++ "},
    {FILE_HEADER, " h ", " c-header "},
    {FILE_CXX_HEADER, " hpp hh hxx h++ hp H HPP ", " c++-header "},
    {FILE_FRAGMENT, " inc inl ipp tpp tcc txx ixx def ", " "},
    {FILE_DIALECT, " cu cuh hip m mm M cppm ", " cu cuda hip objective-c objective-c++ c++-module "},
};

FileKind file_kind(const char *path) {
    const char *dot = strrchr(path_base(path), '.');
    for (size_t i = 0; dot && i < G_N_ELEMENTS(kinds); i++)
        if (is_listed(kinds[i].extensions, dot + 1, strlen(dot + 1)))
            return kinds[i].kind;
    return FILE_OTHER;
}

FileKind file_kind_of_language(const char *language) {
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (is_listed(kinds[i].languages, language, strlen(language)))
            return kinds[i].kind;
    return FILE_OTHER;
}

bool is_large_standard_header(const char *name) {
    static const char names[] =
        " algorithm any array atomic barrier bit bitset charconv chrono cmath codecvt compare complex concepts"
        " condition_variable coroutine deque expected filesystem flat_map flat_set format forward_list fstream"
        " functional future generator iomanip ios iostream istream iterator latch list locale map mdspan memory"
        " memory_resource mutex numbers numeric optional ostream print queue random ranges ratio regex"
        " scoped_allocator semaphore set shared_mutex source_location span sstream stack stdexcept stop_token"
        " streambuf string string_view syncstream system_error thread tuple typeindex unordered_map unordered_set"
        " valarray variant vector ";
    return is_listed(names, name, strlen(name));
}

bool is_standard_header(const char *name) {
    static const char cxx[] =
        " cassert cctype cerrno cfenv cfloat cinttypes ciso646 climits clocale csetjmp csignal cstdarg cstdbool"
        " cstddef cstdint cstdio cstdlib cstring ctime cuchar cwchar cwctype exception initializer_list iosfwd"
        " limits new type_traits typeinfo utility version ";
    static const char c[] =
        " alloca arpa/inet assert ctype dirent dlfcn errno fcntl fenv float fnmatch getopt glob grp iconv ifaddrs"
        " inttypes langinfo limits locale malloc math memory net/if netdb netinet/in netinet/tcp poll pthread pwd"
        " sched semaphore setjmp signal spawn stdarg stddef stdint stdio stdlib string strings sys/epoll sys/file"
        " sys/ioctl sys/mman sys/resource sys/select sys/socket sys/stat sys/statvfs sys/time sys/timeb sys/types"
        " sys/uio sys/un sys/utsname sys/wait syslog termios time unistd utime wchar wctype ";
    size_t length = strlen(name);
    if (g_str_has_suffix(name, ".h"))
        return is_listed(c, name, length - 2);
    return is_listed(cxx, name, length) || is_large_standard_header(name);
}
