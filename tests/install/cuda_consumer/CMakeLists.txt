cmake_minimum_required(VERSION 3.20)
project(histogram C)

find_package(Ferry REQUIRED)
add_executable(histogram)
ferry_cuda_sources(histogram histogram.cu OPTIONS -std=c++17)
