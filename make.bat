@echo off
rem Stands in for make on Windows, as in: .\make grade ONLY=td0
setlocal
set "python=py -3"
py -3 -c "" >nul 2>nul
if errorlevel 1 set "python=python"
%python% "%~dp0autograder\launch.py" %*
