#include <cstring>
#include <string_view>

static char *lowered(const char *s) {
    char *out = new char[strlen(s) + 1];
    int i = 0;
    for (; s[i]; ++i)
        out[i] = s[i] | 32;
    out[i] = 0;
    return out;
}

static bool isImage(const char *extension) {
    std::string_view e = lowered(extension);
    bool known = e == "png" || e == "gif";
    delete[] e.data();
    return known;
}

int main() {
    return !isImage("PNG");
}
