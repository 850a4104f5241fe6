
struct Frame {
    unsigned char *luma = nullptr;
    unsigned char *chroma = nullptr;
};

using Plane = unsigned char *Frame::*;

static void attach(Frame &f, Plane p, int n) {
    f.*p = new unsigned char[n]();
}

static void detach(Frame &f, Plane p) {
    delete[] (f.*p);
    f.*p = nullptr;
}

int main() {
    Frame f;
    attach(f, &Frame::luma, 256);
    attach(f, &Frame::chroma, 128);
    detach(f, &Frame::luma);
    detach(f, &Frame::chroma);
}
