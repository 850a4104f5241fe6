#pragma once

struct Cell { virtual ~Cell() {} int owner = 0; };
struct ScoredCell : Cell { double score = 0; };
class Board {
public:
    explicit Board(int cells);
    ~Board();
private:
    ScoredCell *cells_;
};
