#include <cstdlib>
#include <cstring>

struct Input {
    char *data;
    virtual void dispose() = 0;

protected:
    ~Input() {}
};

struct CInput final : Input {
    CInput() {
        data = strdup("c");
    }

    void dispose() override {
        free(data);
        delete this;
    }
};

struct ArrayInput final : Input {
    ArrayInput() {
        data = new char[2]();
    }

    void dispose() override {
        delete[] data;
        delete this;
    }
};

struct FixedInput final : Input {
    char own[2] = {};

    FixedInput() {
        data = own;
    }

    void dispose() override {}
};

int main() {
    FixedInput f;
    Input *all[] = {new CInput, new ArrayInput, &f};
    for (Input *i : all)
        i->dispose();
}
