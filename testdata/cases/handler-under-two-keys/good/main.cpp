#include <map>
#include <string>

struct Loader {
    int version = 1;
};

class Loaders {
public:
    Loaders() {
        Loader *jpeg = new Loader;
        byExtension_["jpg"] = jpeg;
        byExtension_["jpeg"] = new Loader(*jpeg);
    }

    ~Loaders() {
        for (auto &entry : byExtension_) {
            delete entry.second;
        }
    }

private:
    std::map<std::string, Loader *> byExtension_;
};

int main() {
    Loaders l;
}
