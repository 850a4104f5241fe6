#pragma once

class LineReader {
public:
    void open(unsigned width);
    void close();
private:
    char *line_ = nullptr;
};
