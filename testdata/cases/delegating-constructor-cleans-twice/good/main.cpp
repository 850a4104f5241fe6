
struct BadHeader {};

class Image {
public:
    Image() : pixels_(new char[64]) {}

    explicit Image(const char *magic) : Image() {
        if (magic[0] != 'P') {
            throw BadHeader();
        }
    }

    ~Image() {
        delete[] pixels_;
    }

private:
    char *pixels_;
};

int main() {
    try {
        Image i("GIF");
    } catch (BadHeader &) {
        return 1;
    }
}
