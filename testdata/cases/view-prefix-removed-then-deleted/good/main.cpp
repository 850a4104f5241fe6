#include <cstring>
#include <string_view>

static std::string_view slurp() {
    char *text = new char[8];
    memcpy(text, "\xEF\xBB\xBFk=v\n", 8);
    return std::string_view(text, 7);
}

int main() {
    std::string_view file = slurp();
    const char *start = file.data();
    if (file[0] == '\xEF')
        file.remove_prefix(3);
    int pairs = 0;
    for (char c : file)
        pairs += c == '=';
    delete[] start;
    return pairs != 1;
}
