// Corrected form of: a class with a destructor and an implicit copy constructor is passed by value.

class Image {
public:
    explicit Image(int size) : pixels_(new int[size]()) {}
    ~Image() { delete[] pixels_; }
    int first() const { return pixels_[0]; }
private:
    int *pixels_;
};

static int brightness(const Image &image) { return image.first(); }

int main() {
    Image image(4);
    return brightness(image);
}
