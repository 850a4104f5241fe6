#pragma once

class Matrix {
public:
    Matrix(int rows, int columns);
    Matrix(const Matrix &) = delete;
    ~Matrix();
    double &at(int row, int column) { return cells_[row][column]; }
private:
    double **cells_;
    int rows_;
};
