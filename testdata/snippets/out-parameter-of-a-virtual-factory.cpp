struct File {
    int descriptor = 0;
};

struct Disk {
    virtual ~Disk() = default;
    virtual bool open(File **file) {
        *file = new File;
        return true;
    }
};

struct Memory : Disk {
    bool open(File **file) override {
        *file = new File{1};
        return true;
    }
};

void read_all(Disk &disk) {
    File *file;
    if (disk.open(&file))
        delete file;
}

void touch(Disk &disk) {
    File *file;
    if (disk.open(&file))
        delete[] file; // expect: array-mismatch
}
