want=hello-big-world
got=$(sh slug.sh 'Hello Big World')
if [ "$got" != "$want" ]; then
	echo "want $want, got $got"
	exit 1
fi
