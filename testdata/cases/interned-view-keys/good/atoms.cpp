#include "atoms.h"
#include <cstdlib>
#include <cstring>
#include <string_view>

int Atoms::intern(const char *s) {
    auto it = ids_.find(s);
    if (it != ids_.end())
        return it->second;
    int id = ids_.size();
    ids_.emplace(std::string_view(strdup(s)), id);
    return id;
}

Atoms::~Atoms() {
    for (auto &[name, id] : ids_) {
        free(const_cast<char *>(name.data()));
    }
}
