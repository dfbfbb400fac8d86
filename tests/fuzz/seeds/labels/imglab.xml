<?xml version='1.0' encoding='ISO-8859-1'?>
<dataset><images><image file='a.jpg'><box top='1' left='1' width='9' height='9'>
<part name='left_eye_center' x='0' y='2'/>
<part name='right_eye_center' x='1' y='2'/>
<part name='left_eye_inner_corner' x='2' y='2'/>
</box></image></images></dataset>
