#include <algorithm>
#include <cstdio>
#include <cstring>
#include <string>
#include <vector>

static char *copyOf(const std::string &s) {
    return strcpy(new char[s.size() + 1], s.c_str());
}

static int launch(char *const *env) {
    int n = 0;
    while (env[n])
        puts(env[n++]);
    return n;
}

int main() {
    std::vector<std::string> vars{"LANG=C", "TERM=dumb"};
    std::vector<char *> env;
    std::transform(vars.begin(), vars.end(), std::back_inserter(env), copyOf);
    env.push_back(nullptr);
    launch(env.data());
    for (char *e : env) {
        delete[] e;
    }
}
