#pragma once

class Stream {
public:
    Stream() : buffer_(new char[128]) {}
    virtual ~Stream();
protected:
    char *buffer_;
};
struct FileStream : Stream { ~FileStream() override; };
