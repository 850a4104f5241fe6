// The loop only copies a pointer that arithmetic gave earlier, so it still points to the object.
#include <new>
#include <string>

static void finish(char *past_tag) {
    std::string *text = reinterpret_cast<std::string *>(past_tag - 1), *chosen = nullptr;
    for (int round = 0; round < 100; round++)
        if (round == 99)
            chosen = text;
    chosen->~basic_string();
}

int main() {
    alignas(std::string) char room[sizeof(std::string)];
    new (room) std::string(64, 'x');
    finish(room + 1);
}
