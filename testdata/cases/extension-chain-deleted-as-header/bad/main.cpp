
struct Header {
    int type;
    Header *next;
};

struct DepthInfo {
    Header header;
    double nearPlane, farPlane;
};

static Header *withDepth(Header *next) {
    DepthInfo *d = new DepthInfo{{1, next}, 0.1, 100};
    return reinterpret_cast<Header *>(d);
}

static void freeChain(Header *h) {
    while (h) {
        Header *next = h->next;
        delete h; // expect: type-mismatch
        h = next;
    }
}

int main() {
    freeChain(withDepth(withDepth(nullptr)));
}
