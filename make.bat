@echo off
rem Stands in for make on Windows, as in: .\make grade ONLY=td0
setlocal
set "python=python"
py -3 -c "" 2>nul && set "python=py -3"
%python% "%~dp0autograder\launch.py" %*
